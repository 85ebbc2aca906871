"""Another tagger's scores, as JSON lines."""

from typing import Any

import numpy as np
import orjson

from ccgnum.errors import CcgnumError
from ccgnum.scores import Scores
from ccgnum.text.sentence import MAX_TOKENS, Sentence

_LAYOUT = (
    'expected "tokens", "supertags" with an object of scores for each token, and optionally "attachments" and "pos"'
)


def from_json(line: str) -> Scores:
    try:
        return _scores(orjson.loads(line))
    except (CcgnumError, orjson.JSONDecodeError) as error:
        raise CcgnumError(str(error)) from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise CcgnumError(_LAYOUT) from None


def _scores(record: dict[str, Any]) -> Scores:
    tokens, pos = (Sentence.of(column).tokens for column in (record["tokens"], record.get("pos", [])))
    if len(tokens) > MAX_TOKENS:
        return Scores(tokens, [], [])
    if len(record["supertags"]) != len(tokens):
        raise CcgnumError(_LAYOUT)
    categories = list({category: None for choices in record["supertags"] for category in choices})
    supertags = [[float(choices.get(category, -np.inf)) for category in categories] for choices in record["supertags"]]
    attachments = None
    if (rows := record.get("attachments")) is not None:
        if len(rows) != len(tokens) or any(len(row) < j for j, row in enumerate(rows)):
            raise CcgnumError('row j of "attachments" needs a score for each word before word j')
        attachments = np.full((len(rows), len(rows)), -np.inf)
        for j, row in enumerate(rows):
            attachments[j, :j] = [-np.inf if score is None else score for score in row[:j]]
    return Scores(tokens, categories, supertags, attachments, pos)
