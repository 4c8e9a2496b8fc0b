from ninja import Router

router = Router(tags=["inbox"], by_alias=True)
