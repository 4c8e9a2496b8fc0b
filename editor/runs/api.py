from ninja import Router

router = Router(tags=["runs"], by_alias=True)
