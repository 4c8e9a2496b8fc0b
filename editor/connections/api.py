from ninja import Router

router = Router(tags=["connections"], by_alias=True)
