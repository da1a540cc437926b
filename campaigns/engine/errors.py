class RuleViolation(Exception):
    """The rules reject a request. The message is for the GM; `override_label` labels the button that overrides it."""

    def __init__(self, message: str, override_label: str = "") -> None:
        super().__init__(message)
        self.override_label = override_label
