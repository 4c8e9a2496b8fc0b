from ninja import Router

router = Router(tags=["deployments"], by_alias=True)
