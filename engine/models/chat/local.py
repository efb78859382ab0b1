"""A chat model on this machine. It continues the examples as plain text, since a chat template is a program."""

import threading

import torch

from kindof.engine.models.chat import prompt
from kindof.engine.models.pretrained.transformer import load_transformer
from kindof.engine.store.artifacts import Artifact

_CUE = "Kind of:"
_USUAL_REPLY = 100  # tokens, if the settings give no limit
_LOCK = threading.Lock()  # runs share a model, whose tokenizer serves one thread at a time


class LocalModel:
    def __init__(self, artifact: Artifact, longest_reply: int) -> None:
        self._transformer = load_transformer(artifact, "AutoModelForCausalLM")
        self._longest_reply = longest_reply or _USUAL_REPLY

    def reply(self, question: prompt.Question) -> str:
        """The likeliest token each time, to the end of the line."""
        tokenizer = self._transformer.tokenizer
        model = self._transformer.model
        examples = [f"{example}\n{_CUE} {reply}" for example, reply in prompt.EXAMPLES]
        text = "\n\n".join([prompt.INSTRUCTION, *examples, f"{question}\n{_CUE}"])
        positions = model.config.max_position_embeddings
        longest_reply = min(self._longest_reply, positions // 2)

        with _LOCK, torch.no_grad():
            unread = tokenizer(text, split_special_tokens=True)["input_ids"][longest_reply - positions :]
            special_ids = set(tokenizer.all_special_ids)
            cache = None
            written: list[int] = []
            reply = ""
            while len(written) < longest_reply and "\n" not in reply:
                ids = torch.tensor([unread], device=model.device)
                output = model(ids, past_key_values=cache, use_cache=True, logits_to_keep=1)
                token = int(output.logits[0, -1].argmax())
                if token in special_ids:
                    break
                cache = output.past_key_values
                unread = [token]
                written.append(token)
                reply = tokenizer.decode(written)
        return reply.partition("\n")[0].strip()
