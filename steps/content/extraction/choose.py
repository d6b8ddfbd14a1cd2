from itertools import accumulate

from steps.content.extraction.hints import Hint
from steps.content.extraction.layout import Block, Layout


def main_blocks(layout: Layout) -> list[Block]:
    blocks = layout.blocks
    prose = [0, *accumulate(max(0, len(b.text) - b.linked - 30) for b in blocks)]
    keep = [True] * len(blocks)
    for box in layout.boxes:
        if box.hint > Hint.CONTENT and prose[box.end] - prose[box.start] < prose[-1] / 2:
            keep[box.start : box.end] = [False] * (box.end - box.start)
    return [b for b, k in zip(blocks, keep, strict=True) if k and b.linked < len(b.text)]
