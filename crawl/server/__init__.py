"""The daphne server: connection limits, request scheduling and channel layers."""
