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

        with _LOCK:
            ids = tokenizer(text, split_special_tokens=True)["input_ids"][longest_reply - positions :]

            def written(all_ids: torch.Tensor) -> str:
                return str(tokenizer.decode(all_ids[0, len(ids) :], skip_special_tokens=True))

            given = torch.tensor([ids], device=model.device)
            all_ids = model.generate(
                given,
                attention_mask=torch.ones_like(given),
                max_new_tokens=longest_reply,
                do_sample=False,
                eos_token_id=tokenizer.eos_token_id,
                stopping_criteria=[lambda all_ids, scores, **_: "\n" in written(all_ids)],
            )
            return written(all_ids).partition("\n")[0].strip()
