class ImportFormatError(Exception):
    """The input cannot be imported. The message is for the GM, and names the cause."""
