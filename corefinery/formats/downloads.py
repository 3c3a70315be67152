from pathlib import Path

DOWNLOADS: dict[str, str] = {}


def fetch_corpus(name: str) -> Path:
    raise NotImplementedError
