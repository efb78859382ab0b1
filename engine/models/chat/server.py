"""A chat model at an OpenAI-compatible address. A request that fails raises an error, and never passes for a reply."""

import json
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import httpx2

from kindof.engine.errors import RetryableError
from kindof.engine.models.chat import addresses, prompt

_FIRST_WAIT = 0.5  # seconds; it doubles with each attempt
_LARGEST_BODY = 2**20  # bytes
_LONGEST_COMPLAINT = 200  # characters
_SHORTEST_SECRET = 8  # characters; local servers take a stand-in such as "x", which replies must not lose
_PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class _PassingError(RetryableError):
    """Another attempt may succeed, after the `wait` in seconds that the server asked for."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class Server:
    def __init__(self, address: str, model: str, longest_reply: int, timeout: float, patience: float) -> None:
        """`patience` is for how many seconds a failing request is tried again."""
        self._address = address.rstrip("/")
        self._options: dict[str, Any] = {"model": model, "stream": False}
        if longest_reply:  # reasoning models refuse both
            self._options |= {"max_tokens": longest_reply, "temperature": 0}
        self._timeout = timeout
        self._patience = patience
        self._key = addresses.key_for(address)
        self._client = httpx2.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=timeout,
            follow_redirects=False,
            trust_env=urlsplit(address).hostname not in _THIS_MACHINE,  # a proxy would take the text off the machine
        )

    def reply(self, question: prompt.Question) -> str:
        """Raises RetryableError, whose message never holds the key."""
        deadline = time.monotonic() + self._patience
        backoff = _FIRST_WAIT
        while True:
            try:
                return self._attempt(question)
            except _PassingError as error:
                wait = max(error.wait, backoff)
                if time.monotonic() + wait > deadline:
                    raise
            time.sleep(wait)
            backoff *= 2

    def _attempt(self, question: prompt.Question) -> str:
        response, body = self._post({**self._options, "messages": _messages(question)})
        if not response.is_success:
            raise self._refusal(response, body)

        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            choice = json.loads(body)["choices"][0]
            text = choice["message"].get("content") or choice["message"].get("refusal") or ""
            if text.strip():
                return self._without_key(text)
            if choice.get("finish_reason") == "length":
                raise RetryableError(
                    f"The model at {self._address} used up its tokens before it answered. "
                    "For a model that reasons first, build with the setting longest_reply at 0."
                )
        raise _PassingError(f"{self._address} sent no chat reply. Check that it is an OpenAI-compatible address.")

    def _post(self, request: dict[str, Any]) -> tuple[httpx2.Response, bytes]:
        """The library's time-out holds for each read, so the whole body gets a deadline too."""
        deadline = time.monotonic() + self._timeout
        too_slow = f"{self._address} did not reply within {self._timeout:g} s. Try again, or raise the setting timeout."
        body = bytearray()
        try:
            with self._client.stream("POST", f"{self._address}/chat/completions", json=request) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if time.monotonic() > deadline:
                        raise _PassingError(too_slow)
                    if len(body) > _LARGEST_BODY:
                        raise RetryableError(f"{self._address} sent far more than a chat reply. Check the address.")
        except httpx2.TimeoutException:
            raise _PassingError(too_slow) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:  # its text may quote the server, so it is not chained
            cause = self._shown(str(error))
            raise _PassingError(f"{self._address} cannot be reached ({cause}). Check that the server runs.") from None
        return response, bytes(body)

    def _refusal(self, response: httpx2.Response, body: bytes) -> RetryableError:
        status = response.status_code
        if status < HTTPStatus.BAD_REQUEST:
            return RetryableError(f"{self._address} redirects, which is not followed. Build with the final address.")
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):  # such a body often quotes a part of the key
            problem = "refused the key" if self._key else "wants a key, and got none"
            return RetryableError(
                f"{self._address} {problem}. Set {addresses.KEY_VARIABLE} to the key and {addresses.ADDRESS_VARIABLE} "
                "to this address. A running dashboard or worker does the jobs, so restart it with both."
            )

        answered = f"{self._address} answered {status} ({self._shown(body.decode(errors='replace'))})."
        if status in _PASSING_STATUSES or response.is_server_error:
            asked_wait = response.headers.get("Retry-After", "")
            return _PassingError(f"{answered} Try again later.", float(asked_wait) if asked_wait.isdecimal() else 0)
        return RetryableError(f"{answered} Check the model's name, and the address, which mostly ends in /v1.")

    def _shown(self, complaint: str) -> str:
        printable = "".join(character if character.isprintable() else " " for character in complaint)
        return " ".join(self._without_key(printable).split())[:_LONGEST_COMPLAINT]

    def _without_key(self, text: str) -> str:
        if len(self._key) < _SHORTEST_SECRET:
            return text
        in_json = json.dumps(self._key)[1:-1]
        for spelling in (self._key, in_json, in_json.replace("/", "\\/")):
            text = text.replace(spelling, "[key]")
        return text


def _messages(question: prompt.Question) -> list[dict[str, str]]:
    messages = [{"role": "system", "content": prompt.INSTRUCTION}]
    for example, reply in prompt.EXAMPLES:
        messages.append({"role": "user", "content": str(example)})
        messages.append({"role": "assistant", "content": reply})
    return [*messages, {"role": "user", "content": str(question)}]
