from ninja import Router

router = Router(tags=["inspection"], by_alias=True)
