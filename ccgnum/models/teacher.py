"""A pretrained encoder, fine-tuned to give the same three kinds of score as our own network.

It labels raw text for the small network to learn from, and is no part of parsing. It needs the `teacher` extra.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch.nn import Embedding, Linear, ModuleDict
from torch.nn.functional import cross_entropy, dropout, gelu
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from ccgnum.grammar.category import Category
from ccgnum.grammar.derivation import attachments
from ccgnum.parse import Parse
from ccgnum.saving import replacing
from ccgnum.scores import Scores
from ccgnum.text.features import standardise
from ccgnum.threads import ordered_map

ENCODER = "intfloat/e5-small-v2"
_WIDTH, _DISTANCES = 192, 48  # of the attachment head
_MAX_PIECES = 8  # of one word
_BATCH_WORDS = 400
_IGNORED = -100


def _case(word: str) -> int:
    """What an uncased encoder can't see."""
    return 0 if word == word.lower() else 1 if word[1:] == word[1:].lower() else 2 if word.isupper() else 3


class Teacher:
    def __init__(self, tags: Sequence[str], pos: Sequence[str], encoder: str = ENCODER) -> None:
        self.tags, self.pos = [Category(tag) for tag in tags], list(pos)
        self.tokenizer = AutoTokenizer.from_pretrained(encoder)
        model = AutoModel.from_pretrained(encoder, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0).float()
        model.get_input_embeddings().requires_grad_(False)
        size = model.config.hidden_size
        heads = {
            "case": Embedding(4, size),
            "hidden": Linear(2 * size, 512),
            "tags": Linear(512, len(tags)),
            "pos": Linear(512, len(pos)),
            "child": Linear(512, _WIDTH + _DISTANCES),
            "sibling": Linear(512, _WIDTH),
        }
        torch.nn.init.zeros_(heads["case"].weight)
        self.layers: Any = ModuleDict({"encoder": model, **heads})
        self._pieces: dict[str, list[int]] = {}

    def _split(self, word: str) -> list[int]:
        if word not in self._pieces:
            pieces = self.tokenizer.encode(standardise(word), add_special_tokens=False) or [self.tokenizer.unk_token_id]
            self._pieces[word] = pieces if len(pieces) <= _MAX_PIECES else pieces[: _MAX_PIECES - 3] + pieces[-3:]
        return self._pieces[word]

    def word_vector(self, word: str) -> Any:
        return self.layers.encoder.get_input_embeddings().weight.numpy()[self._split(word)].mean(0)

    def length(self, words: Sequence[str]) -> int:
        return 2 + sum(len(self._split(word)) for word in words)

    def _scores(self, batch: Sequence[Sequence[str]]) -> tuple[Any, Any, Any]:
        """Logits of supertags, POS tags and attachments. A word is seen through its first piece and its last."""
        layers, size = self.layers, max(map(len, batch))
        ids, cases, mask = np.zeros((3, len(batch), max(map(self.length, batch))), np.int64)
        ends = np.zeros((len(batch), size, 2), np.int64)
        for row, words in enumerate(batch):
            ids[row, 0], at = self.tokenizer.cls_token_id, 1
            for column, word in enumerate(words):
                pieces = self._split(word)
                ids[row, at : at + len(pieces)], cases[row, at : at + len(pieces)] = pieces, _case(word)
                ends[row, column] = at, at + len(pieces) - 1
                at += len(pieces)
            ids[row, at], mask[row, : at + 1] = self.tokenizer.sep_token_id, 1
        embedded = layers.encoder.get_input_embeddings()(torch.from_numpy(ids)) + layers.case(torch.from_numpy(cases))
        states = layers.encoder(inputs_embeds=embedded, attention_mask=torch.from_numpy(mask)).last_hidden_state
        states = states[torch.arange(len(batch))[:, None, None], torch.from_numpy(ends)].flatten(2)
        hidden = gelu(layers.hidden(dropout(states, 0.1, layers.training)))
        child = layers.child(hidden)
        distance = torch.arange(size)[:, None] - torch.arange(size)
        by_distance = child[..., _WIDTH:].gather(2, distance.clamp(0, _DISTANCES - 1).expand(len(batch), -1, -1))
        links = child[..., :_WIDTH] @ layers.sibling(hidden).transpose(1, 2) / 4 + by_distance
        return layers.tags(hidden), layers.pos(hidden), links.masked_fill(distance <= 0, -1e4)

    def batches(self, sentences: Sequence[Sequence[str]], words: int) -> list[list[int]]:
        """Indices of sentences of like length. Any that is too long for the encoder is left out."""
        limit = self.layers.encoder.config.max_position_embeddings
        lengths = [self.length(sentence) for sentence in sentences]
        batches: list[list[int]] = [[]]
        for at in sorted((at for at, length in enumerate(lengths) if length <= limit), key=lengths.__getitem__):
            if batches[-1] and (len(batches[-1]) + 1) * lengths[at] > 1.4 * words:
                batches.append([])
            batches[-1].append(at)
        return batches

    def loss(self, batch: Sequence[Parse]) -> Any:
        tag_ids, pos_ids = ({name: at for at, name in enumerate(names)} for names in (self.tags, self.pos))
        gold = np.full((3, len(batch), max(len(parse.tokens) for parse in batch)), _IGNORED)
        for row, parse in enumerate(batch):
            gold[:, row, : len(parse.tokens)] = (
                [tag_ids.get(tag, _IGNORED) for tag in parse.supertags],
                [pos_ids.get(tag, _IGNORED) for tag in parse.pos],
                [head if head >= 0 else _IGNORED for head in attachments(parse.steps)],
            )
        parts = zip(self._scores([parse.tokens for parse in batch]), torch.from_numpy(gold), (1, 0.3, 1), strict=True)
        losses = (weight * cross_entropy(x.flatten(0, 1), y.flatten(), reduction="sum") for x, y, weight in parts)
        return sum(losses) / _BATCH_WORDS

    def score(self, sentences: Sequence[Sequence[str]]) -> Iterator[Scores]:
        """The scores of the sentences, from the shortest. Each core takes batches of its own."""

        def work(indices: list[int]) -> list[Scores]:
            batch = [sentences[at] for at in indices]
            with torch.inference_mode():
                parts = zip(batch, *(part.numpy() for part in self._scores(batch)), strict=True)
            return [
                Scores(words, self.tags, tags[:size], links[:size, :size], [self.pos[k] for k in pos[:size].argmax(1)])
                for words, tags, pos, links in parts
                for size in [len(words)]
            ]

        self.layers.eval()
        torch.set_num_threads(1)
        return chain.from_iterable(ordered_map(work, self.batches(sentences, _BATCH_WORDS), None))


def train_teacher(epochs: Sequence[Sequence[Parse]], checkpoint: Path, encoder: str = ENCODER) -> Teacher:
    """One pass over each list of sentences. It goes on from `checkpoint`, and only loads one that is finished."""
    torch.manual_seed(0)
    saved = torch.load(checkpoint) if checkpoint.exists() else None
    counts = Counter(tag for parse in epochs[0] for tag in parse.supertags)
    tags = saved["tags"] if saved else [str(tag) for tag, count in counts.most_common() if count >= 2]
    pos = saved["pos"] if saved else sorted({tag for parse in epochs[0] for tag in parse.pos})
    teacher = Teacher(tags, pos, encoder)
    layers = teacher.layers
    groups = [
        {"params": [p for p in layers.encoder.parameters() if p.requires_grad], "lr": 2.5e-4},
        {"params": [p for name, p in layers.named_parameters() if not name.startswith("encoder")], "lr": 1.5e-3},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    if saved:
        layers.load_state_dict(saved["layers"])
        optimiser.load_state_dict(saved["optimiser"])
    steps: list[list[Parse]] = []
    for number, parses in enumerate(epochs):
        batches = teacher.batches([parse.tokens for parse in parses], _BATCH_WORDS)
        Random(number).shuffle(batches)
        steps += [[parses[at] for at in batch] for batch in batches]
    done = round(saved["progress"] * len(steps)) if saved else 0
    layers.train()
    for step in tqdm(range(done, len(steps)), "teacher", len(steps), initial=done, mininterval=5):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min((step + 1) / 150, 1.0, 1.4 * (1 - step / len(steps)))
        teacher.loss(steps[step]).backward()
        torch.nn.utils.clip_grad_norm_(layers.parameters(), 2.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        if step % 200 == 199 or step == len(steps) - 1:
            state = {"layers": layers.state_dict(), "optimiser": optimiser.state_dict(), "tags": tags, "pos": pos}
            with replacing(checkpoint) as file:
                torch.save({**state, "progress": (step + 1) / len(steps)}, file)
    return teacher
