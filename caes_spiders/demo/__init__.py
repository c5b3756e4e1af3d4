"""The sample web: invented shops and a review site, served on loopback for `engine=demo`."""

DOMAIN = "sample.test"
NOTICE = f"These are sample pages: every site under {DOMAIN}, and every product, is invented."


def is_sample(host: str | None) -> bool:
    return (host or "").endswith(f".{DOMAIN}")
