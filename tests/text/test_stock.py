"""Notices about stock."""

import pytest

from caes_spiders.text.stock import availability_of, stock_status

NOTICES = {
    "InStock": "In stock|Availability: Available|12 available|Back in stock!|Don't wait, in stock|Sofort lieferbar"
    "|In stock, 0% finance|Skladem > 5 ks|Stokta var|В наличии|Còn hàng|Laos|متوفر في المخزون|קיים במלאי|在庫あり"
    "|มีสินค้า|Disponível|Na zalogi|În stoc|재고 있음|現貨|Stock: 12|Lagerbestand 3",
    "OutOfStock": "Not in stock|Not currently in stock|This item isn't available|0 in stock|SOLD OUT|Sold"
    "|Email me when back in stock|Nicht mehr auf Lager|Derzeit nicht verfügbar|Ce produit n'est plus en stock"
    "|No está disponible|Non disponibile|Niet op voorraad|Ej i lager|Ei ole laos|Není skladem|Nie je skladom"
    "|Brak w magazynie|Ni na zalogi|Nu este in stoc|TÜKENDİ|Stokta yok|Нет в наличии|غير متوفر في المخزون"
    "|نفدت الكمية|אזל מהמלאי|לא במלאי|Hết hàng|ไม่มีสินค้า|没有货|在庫ありません|일시품절|EPUISE|Produto indisponível"
    "|Stock: 0|In stock: no|在庫 ×|Will be in stock soon|Bientôt disponible|Sold out. Free shipping",
    "LimitedAvailability": "Only 3 left in stock|Almost sold out|Fast ausverkauft|Sắp hết hàng|품절임박|Bientôt épuisé",
    "PreOrder": "Pre-order now|Jetzt vorbestellen|Предзаказ",
    "BackOrder": "Available on backorder|Out of stock, on back order|Под заказ",
    "Discontinued": "No longer available|Prodej skončil|販売終了",
    None: "Available colours|Availability|120 sold|Sold by Hearth|Not available in stores|Never out of stock"
    "|Image unavailable|Stocking filler|In stock only|Disponibilité|售完為止|Add to cart|Stock|Rating unavailable",
}


@pytest.mark.parametrize("status", NOTICES)
def test_a_notice_gives_schema_org_s_value(status):
    notices = NOTICES[status].split("|")
    assert {notice: stock_status(notice) for notice in notices} == dict.fromkeys(notices, status)


def test_prose_is_no_notice():
    assert (
        stock_status("The first edition sold out in a week, " + "and so we printed more of them " * 3) is None
    )


def test_what_can_be_ordered_is_in_stock():
    statuses = ("PreOrder", "LimitedAvailability", "SoldOut", "Discontinued", None)
    assert list(map(availability_of, statuses)) == ["InStock", "InStock", "OutOfStock", "OutOfStock", None]
