"""Packs of questions, prompts and words: reading their files, and offering them to games."""

from gamenight_server.packs.items import standard_items
from gamenight_server.packs.offers import add_packs, with_standard_pack

__all__ = ["add_packs", "standard_items", "with_standard_pack"]
