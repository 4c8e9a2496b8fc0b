from ninja import Router

router = Router(tags=["workflows"], by_alias=True)
