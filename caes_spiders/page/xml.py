"""The XML files that a site publishes beside its pages."""

from lxml import etree


def xml_elements(source: bytes, name: str) -> list[tuple[dict[str, str], str]]:
    """Return the attributes and the text of each element of this name, in any namespace."""
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    root: etree._Element | None = etree.fromstring(source.strip() or b"<none/>", parser)
    found = () if root is None else root.iter(f"{{*}}{name}")
    return [(dict(element.items()), element.text or "") for element in found]
