"""Lets a language model label the sentences of chapter 19, and stores its answers in `evalkit/data`.

    python tools/label_sentences.py FOLDER

FOLDER is the unpacked `additional_resources/hutto_ICWSM_2014.tar.gz` of github.com/cjhutto/vaderSentiment.
This needs PyTorch and transformers, which nothing else in the project does. The sentences themselves belong
to their authors, so only their ids, the people's ratings and the model's answers are stored.
"""

import csv
import json
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).parents[1] / "evalkit" / "data"
MODEL = "google/flan-t5-small"
SOURCES = {
    "amazon": "amazonReviewSnippets",
    "movie": "movieReviewSnippets",
    "nyt": "nytEditorialSnippets",
    "tweet": "tweets",
}
SENTENCES, TRIAL_SENTENCES, BATCH = 20_000, 1500, 32
PROMPT = "{} Is this text positive, negative or neutral?"
TRIAL_PROMPTS = [
    "What is the sentiment of this text? {}",
    "{} Is the tone positive or negative?",
    "{} Describe the sentiment in one word.",
    "Positive or negative? {}",
    "Classify the sentiment: {}",
    "{} Is the writer's opinion negative or positive?",
    "{} Positive or negative?",
    "Is this text negative? {}",
]


@dataclass(frozen=True)
class Sentence:
    id: str
    text: str
    ratings: list[int]


def read_sentences(folder: Path) -> Iterator[Sentence]:
    """Yield the sentences whose single ratings give the published mean. For some tweets they do not."""
    for source, name in SOURCES.items():
        ratings = {row[0]: json.loads(row[3]) for row in _rows(folder / f"{name}_anonDataRatings.txt")}
        for number, mean, text in _rows(folder / f"{name}_GroundTruth.txt"):
            single = ratings[number]
            if abs(sum(single) / len(single) - float(mean)) < 0.001:
                yield Sentence(f"{source}-{number}", text, single)


def answers(prompt: str, sentences: list[Sentence]) -> list[str]:
    """Return the first four tokens of the model's most likely answer to each sentence."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    by_length = sorted(
        sentences, key=lambda sentence: len(sentence.text)
    )  # so that a batch has little padding
    found: dict[str, str] = {}
    for start in range(0, len(by_length), BATCH):
        batch = by_length[start : start + BATCH]
        questions = [prompt.format(sentence.text) for sentence in batch]
        tokens = model.generate(**tokenizer(questions, return_tensors="pt", padding=True), max_new_tokens=4)
        for sentence, answer in zip(
            batch, tokenizer.batch_decode(tokens, skip_special_tokens=True), strict=True
        ):
            found[sentence.id] = answer.strip()
    return [found[sentence.id] for sentence in sentences]


def main(folder: Path) -> None:
    generator = random.Random(0)
    sentences = generator.sample(list(read_sentences(folder)), SENTENCES)
    trial = sentences[:TRIAL_SENTENCES]
    tried = {prompt: answers(prompt, trial) for prompt in TRIAL_PROMPTS}
    _write("sentiment_prompts.csv", {"id": [sentence.id for sentence in trial], **tried})
    pairs = [generator.sample(sentence.ratings, 2) for sentence in sentences]
    columns = {
        "id": [sentence.id for sentence in sentences],
        "mean_rating": [f"{sum(one.ratings) / len(one.ratings):.3f}" for one in sentences],
        "rating_a": [str(first) for first, _ in pairs],
        "rating_b": [str(second) for _, second in pairs],
        "answer": answers(PROMPT, sentences),
    }
    _write("sentiment.csv", columns)


def _rows(file: Path) -> list[list[str]]:
    lines = file.read_text(encoding="utf-8-sig", errors="replace").strip().split("\n")
    return [line.split("\t") for line in lines]


def _write(name: str, columns: dict[str, list[str]]) -> None:
    with (DATA / name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([list(columns), *zip(*columns.values(), strict=True)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
