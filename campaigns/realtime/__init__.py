"""WebSockets. The server sends views and notifications, and reads nothing from a client."""
