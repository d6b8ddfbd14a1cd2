"""One walk turns the tree into a flat run of text blocks, and the boxes that span them."""

from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from steps.content.extraction.hints import Hint, hint
from steps.content.extraction.parse import UnreadablePage

MAX_DEPTH = 256
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
ROLES = HEADINGS | {"li", "blockquote"}
BOXES = HEADINGS | frozenset(
    """
    address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form header hgroup hr li main menu nav ol p pre section summary
    table td th tr ul
    """.split()
)
TEXTLESS = frozenset(
    """
    -comment script style template svg canvas iframe object video audio select textarea img
    picture input link meta title noscript noembed noframes rt annotation
    """.split()
)


@dataclass(slots=True, eq=False)
class Box:
    """An element, and the range of blocks inside it."""

    tag: str
    hint: Hint
    parent: "Box | None"
    start: int
    end: int = 0
    roles: tuple["Box", ...] = ()  # The headings, list items and quotations that it is or is in.
    span: int = 1  # Columns, for a table cell; the first number, for an ordered list.


@dataclass(slots=True, eq=False)
class Block:
    text: str
    linked: int  # How many of its characters are in links.
    box: Box


@dataclass
class Layout:
    blocks: list[Block] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # Inner before outer; the body is last.


def lay_out(body: LexborNode) -> Layout:
    layout = Layout()
    blocks, boxes = layout.blocks, layout.boxes
    pieces: list[str] = []
    linked = 0

    def flush(box: Box) -> None:
        nonlocal linked
        if text := " ".join("".join(pieces).split()):
            blocks.append(Block(text, min(linked, len(text)), box))
        pieces.clear()
        linked = 0

    def walk(parent: LexborNode, box: Box, in_link: bool, depth: int) -> None:
        nonlocal linked
        if depth > MAX_DEPTH:
            raise UnreadablePage(f"nested more than {MAX_DEPTH} elements deep")
        for node in parent.iter(include_text=True):
            tag = node.tag
            if tag == "-text":
                text = node.text_content or ""
                if pieces or not text.isspace():
                    pieces.append(text)
                    if in_link:
                        linked += len(text.strip()) + 1
            elif tag in TEXTLESS or tag is None:
                continue
            elif tag == "br":
                flush(box)
            elif tag in BOXES or ("-" in tag and not tag.startswith("x-") and not pieces):
                if pieces:
                    flush(box)
                attributes = node.attributes
                inner = Box(tag, hint(tag, attributes), box, len(blocks))
                inner.roles = (*box.roles, inner) if tag in ROLES else box.roles
                if tag in ("td", "th", "ol"):
                    number = attributes.get("start" if tag == "ol" else "colspan") or ""
                    inner.span = int(number) if number.isdecimal() and len(number) < 5 else 1
                if tag != "pre":
                    walk(node, inner, in_link, depth + 1)
                    if pieces:
                        flush(inner)
                elif (code := _code(node)).strip():
                    blocks.append(Block(code, 0, inner))
                inner.end = len(blocks)
                if inner.end > inner.start or tag in ("td", "th"):
                    boxes.append(inner)
            else:
                attributes = node.attributes
                if attributes and hint(tag, attributes) is Hint.HIDDEN:
                    continue
                link = tag in ("button", "label") or (tag == "x-a" and "href" in attributes)
                walk(node, box, in_link or link, depth + 1)

    root = Box("body", Hint.NONE, None, 0)
    walk(body, root, False, 0)
    flush(root)
    root.end = len(blocks)
    boxes.append(root)
    return layout


def _code(pre: LexborNode) -> str:
    return "".join(
        "\n" if node.tag == "br" else node.text_content or ""
        for node in pre.traverse(include_text=True)
    ).strip("\n")
