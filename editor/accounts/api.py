from ninja import Router

router = Router(tags=["accounts"], by_alias=True)
