"""The choices that shape a search."""

from dataclasses import dataclass

from ccgnum.errors import CcgnumError

TAG_SEARCHES = ("greedy", "beam", "mixture")
MAX_TAG_BEAM = 256


@dataclass(frozen=True)
class Options:
    tag_search: str | None = None  # of a tag language model; by default a mixture if it was trained on one, or a beam
    tag_beam: int = 12

    def __post_init__(self) -> None:
        if self.tag_search not in (None, *TAG_SEARCHES):
            raise CcgnumError(f"tag_search must be one of {', '.join(TAG_SEARCHES)}")
        if not 1 <= self.tag_beam <= MAX_TAG_BEAM:
            raise CcgnumError(f"tag_beam must be from 1 to {MAX_TAG_BEAM}")
