"""Authentication, invitations and account management."""
