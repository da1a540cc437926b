"""Limits on guessing passwords and player codes, by client address.

A table may share its address with an attacker. So an address that has exceeded the limit is blocked only for the codes
and usernames with which it has never succeeded.
"""

from datetime import timedelta
from enum import Enum, auto
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaigns.models import Campaign
from campaigns.models.accounts import Attempt

FAILURE_LIFETIME = timedelta(minutes=10)
SUCCESS_LIFETIME = timedelta(days=90)
MAX_FAILURES_PER_ADDRESS = 30
MAX_FAILURES_PER_USERNAME = 10


class CodeStatus(Enum):
    VALID = auto()
    UNKNOWN = auto()
    BLOCKED = auto()


class AttemptCounter:
    """The attempts from one address at one username or player code."""

    def __init__(self, credential_type: str, address: str, subject: str) -> None:
        self.client_digest = compute_digest(f"{credential_type} {normalize_address(address)}")
        self.subject_digest = compute_digest(subject)

    def filter_attempts(self, **conditions: object) -> QuerySet[Attempt]:
        return Attempt.objects.filter(client_digest=self.client_digest, expires_at__gt=timezone.now(), **conditions)

    def has_succeeded(self) -> bool:
        return self.filter_attempts(subject_digest=self.subject_digest, is_successful=True).exists()

    def count_subject_failures(self) -> int:
        return self.filter_attempts(subject_digest=self.subject_digest, is_successful=False).count()

    def count_address_failures(self) -> int:
        return self.filter_attempts(is_successful=False).count()

    def record_attempt(self, *, is_successful: bool) -> None:
        now = timezone.now()
        Attempt.objects.filter(expires_at__lte=now).delete()
        if is_successful:
            self.filter_attempts(subject_digest=self.subject_digest).delete()
        Attempt.objects.create(
            client_digest=self.client_digest,
            subject_digest=self.subject_digest,
            is_successful=is_successful,
            expires_at=now + (SUCCESS_LIFETIME if is_successful else FAILURE_LIFETIME),
        )


def check_player_code(address: str, code: str) -> CodeStatus:
    counter = AttemptCounter("link", address, code)
    if counter.has_succeeded():
        return CodeStatus.VALID
    if counter.count_address_failures() >= MAX_FAILURES_PER_ADDRESS:
        return CodeStatus.BLOCKED
    is_valid = Campaign.objects.filter(player_code=code).exists()
    # A screen that keeps retrying one mistyped link counts as one failure.
    if is_valid or not counter.count_subject_failures():
        counter.record_attempt(is_successful=is_valid)
    return CodeStatus.VALID if is_valid else CodeStatus.UNKNOWN


def reserve_password_attempt(counter: AttemptCounter) -> bool:
    """Record a failure before the slow password check, so that concurrent guesses cannot exceed the limits."""

    def exceeds_limit(pending_count: int) -> bool:
        return counter.count_subject_failures() + pending_count > MAX_FAILURES_PER_USERNAME or (
            counter.count_address_failures() + pending_count > MAX_FAILURES_PER_ADDRESS and not counter.has_succeeded()
        )

    if exceeds_limit(pending_count=1):
        return False
    counter.record_attempt(is_successful=False)
    return not exceeds_limit(pending_count=0)


def compute_digest(text: str) -> str:
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()


def normalize_address(address: str) -> str:
    """Map an IPv6 address to its /64 network, all of which one client controls."""
    parsed_address = ip_address(address)
    if not isinstance(parsed_address, IPv6Address):
        return address
    return str(parsed_address.ipv4_mapped or IPv6Network((int(parsed_address), 64), strict=False))
