"""Why a page is dropped."""

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest

REASON_OF_ERROR = {
    exceptions.CannotResolveHostError: "dns",
    exceptions.DownloadTimeoutError: "timeout",
    TimeoutError: "timeout",
    exceptions.DownloadCancelledError: "too_large",
    exceptions.DownloadConnectionRefusedError: "connection",
    exceptions.ResponseDataLossError: "connection",
    exceptions.DownloadFailedError: "connection",
    exceptions.UnsupportedURLSchemeError: "bad_url",
    ConnectionError: "connection",
}
# Scrapy has no types for these, only wording.
REASON_OF_WORDING = {
    "max redirections": "redirect_loop",
    "robots.txt": "robots",
    "DOWNLOAD_MAXSIZE": "too_large",
    "OpenSSL": "tls",
    "certificate": "tls",
    "VerificationError": "tls",
    "service_identity": "tls",
    "TunnelError": "connection",
}
REASON_OF_STATUS = {404: "not_found", 410: "not_found", 401: "blocked", 403: "blocked", 429: "rate_limited"}
NO_ANSWER = ("dns", "connection", "tls", "timeout")


class Drop(IgnoreRequest):
    """A page that gives no item. The reason is a word to count by; the detail is for people."""

    def __init__(self, reason: str, detail: str = "", *, is_site_wide: bool = False) -> None:
        super().__init__(f"{reason} ({detail})" if detail else reason)
        self.reason, self.detail, self.is_site_wide = reason, detail, is_site_wide


class Postponed(Drop):
    """The site cannot be asked now, but may be in a while. It is a drop only to those who cannot wait."""

    def __init__(self, seconds: float, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.seconds = seconds


def drop_for(error: BaseException) -> Drop:
    """Return the drop that a failed download means."""
    if isinstance(error, Drop):
        return error
    reason = next((reason for kind, reason in REASON_OF_ERROR.items() if isinstance(error, kind)), None)
    if reason in (None, "connection"):
        reason = next((reason for words, reason in REASON_OF_WORDING.items() if words in repr(error)), reason)
    return Drop(reason or "bad_response", cause_in_words(error)[:200])


def cause_in_words(error: BaseException) -> str:
    """Twisted gives a broken download a list of failures, which would print as Python's own notation."""
    failures = getattr(error.__cause__ or error, "reasons", None)
    cause = failures[0].value if failures else error
    faults = cause.args[0] if cause.args else None
    # OpenSSL's are a list of (library, function, reason).
    if isinstance(faults, list):
        return "; ".join(str(fault[-1] if isinstance(fault, tuple) else fault) for fault in faults)
    return str(cause) or type(cause).__name__


def drop_for_status(status: int) -> Drop:
    return Drop(REASON_OF_STATUS.get(status, "http_error"), f"status {status}")
