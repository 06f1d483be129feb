"""The scheduled scraper. It reads, drafts and warns; it never closes a day or removes anyone."""
