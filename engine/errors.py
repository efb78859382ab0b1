"""Errors that a user can cause and mend."""


class KindofError(Exception):
    """Its message says what was wrong, where, and what to do next, and is shown without a traceback."""


class UnanswerableError(KindofError):
    """A run has no answer for one term. Other terms are not affected."""


class PendingError(UnanswerableError):
    """A term has no answer yet, since a chat model could not be asked. It is never stored as the term's answer."""


class RetryableError(KindofError):
    """The same request can succeed once its circumstances have changed, such as a full disk or a lost connection."""


class ArtifactError(RetryableError):
    """Stored work is missing, damaged or out of date. Only the store raises it, and its message gives the remedy."""
