from ninja import Router

router = Router(tags=["triggers"], by_alias=True)
