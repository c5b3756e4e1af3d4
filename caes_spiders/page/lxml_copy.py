"""A page's tree copied into lxml, for XPath and for writing it out changed."""

import re

from lxml import etree

from caes_spiders.page.tree import RawElement

# HTML allows these in texts and names, and lxml does not.
CONTROL_CHARACTERS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
NOT_IN_NAME = re.compile(r"[^\w:.@-]")


def lxml_copy(root: RawElement) -> dict[int, etree._Element]:
    """Return each element's copy by its `mem_id`. Comments are left out, and templates keep their content."""
    copies = {root.mem_id: etree.HTMLParser().makeelement("html", attributes_of(root))}
    waiting = [root]
    for element in waiting:
        copy, last, texts = copies[element.mem_id], None, list[str]()
        fragments = element.template_fragments() if element.tag == "template" else []
        for child in (fragments[0] if fragments else element).iter(include_text=True):
            if child.is_element_node:
                put_text(copy, last, texts)
                last, texts = etree.SubElement(copy, safe_name(child.tag or ""), attributes_of(child)), []
                copies[child.mem_id] = last
                waiting.append(child)
            else:
                texts.append(child.text_content or "")
        put_text(copy, last, texts)
    return copies


def put_text(parent: etree._Element, after: etree._Element | None, texts: list[str]) -> None:
    text = CONTROL_CHARACTERS.sub(" ", "".join(texts)) or None
    if after is None:
        parent.text = text
    else:
        after.tail = text


def attributes_of(element: RawElement) -> dict[str, str]:
    return {
        safe_name(name): CONTROL_CHARACTERS.sub(" ", value or "")
        for name, value in element.attributes.items()
    }


def safe_name(name: str) -> str:
    return NOT_IN_NAME.sub("_", name.lower())
