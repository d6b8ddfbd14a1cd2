"""Score the claim checker: python -m benchmarks.claims TOPICS [SET]... [--errors]

TOPICS holds clusters.json ({keyword: [ID]}), truth.json ({ID: {"url": ...}}) and pages/ID.html.gz.
A SET is a file of model-labelled claims in benchmarks/labelled-claims/; all are run by default.
"""

import argparse
import csv
import gzip
import json
from collections import Counter
from pathlib import Path

from steps.content.evidence import check_claims
from steps.content.extraction import extract
from steps.content.model import Article, Source

SETS = Path(__file__).with_name("labelled-claims")


def read_topics(folder: Path) -> dict[str, list[Source]]:
    truth = json.loads((folder / "truth.json").read_bytes())

    def source(number: int, name: str) -> Source:
        page = extract(gzip.decompress((folder / f"pages/{name}.html.gz").read_bytes()).decode())
        return Source(f"S{number}", page.title, truth[name]["url"], page.markdown)

    return {
        keyword: [source(number, name) for number, name in enumerate(names, 1)]
        for keyword, names in json.loads((folder / "clusters.json").read_bytes()).items()
    }


def score(name: str, topics: dict[str, list[Source]], show_errors: bool) -> None:
    total: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    with (SETS / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        keyword, label = row["keyword"], row["label"]
        article = Article(keyword, keyword, keyword, row["text"].replace("\\n", "\n"))
        claims = check_claims(article, topics[keyword], keyword=keyword, language="en")
        reasons = [claim.reason for claim in claims if not claim.support]
        total[label] += 1
        flagged[label] += bool(reasons)
        if show_errors and bool(reasons) == (label == "good"):
            passages = [claim.support.passage for claim in claims if claim.support]
            print(f"  {label}: {row['text']}", *(reasons or passages), sep="\n      ")
    good, wrongly = total.pop("good"), flagged.pop("good")
    bad, caught = total.total(), flagged.total()
    print(f"{name}: bad caught {caught}/{bad} ({caught / bad:.1%}), ", end="")
    print(f"good flagged {wrongly}/{good} ({wrongly / good:.1%})")
    print("  " + ", ".join(f"{label} {flagged[label]}/{total[label]}" for label in sorted(total)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", type=Path)
    parser.add_argument("sets", nargs="*", default=sorted(p.stem for p in SETS.glob("*.csv")))
    parser.add_argument("--errors", action="store_true", help="show each wrong verdict")
    arguments = parser.parse_args()
    topics = read_topics(arguments.topics)
    for name in arguments.sets:
        score(name, topics, arguments.errors)


if __name__ == "__main__":
    main()
