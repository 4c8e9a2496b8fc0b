from ninja import Query, Router

from editor.accounts.authentication import ApiRequest
from editor.search import services
from editor.search.shapes import HitsOut, QueryIn

router = Router(tags=["search"], by_alias=True)


@router.get("/search", response=HitsOut)
def search(request: ApiRequest, query: Query[QueryIn]) -> HitsOut:
    """Workflows, playbooks and tools, best first. Archived ones are left out."""
    return services.search(request.actor, query.q, kinds=query.kind, limit=query.limit)
