from ninja import Router

router = Router(tags=["files"], by_alias=True)
