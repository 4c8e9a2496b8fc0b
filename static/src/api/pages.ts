import { infiniteQueryOptions, keepPreviousData, useInfiniteQuery, type QueryKey } from "@tanstack/react-query";

interface Page<Item> {
  items: Item[];
  next: string | null;
}

type FetchPage<Item> = (cursor: string | undefined) => Promise<Page<Item>>;

/** A long list that grows a page at a time. */
export const usePages = <Item>(queryKey: QueryKey, fetchPage: FetchPage<Item>, refetchInterval?: number) =>
  useInfiniteQuery({ ...paged(queryKey, fetchPage), refetchInterval });

/** The same for a list that is searched: the old results stay until the new ones come. */
export const useSearchedPages = <Item>(
  queryKey: QueryKey,
  fetchPage: FetchPage<Item>,
  options: { enabled?: boolean; staleTime?: number } = {},
) => useInfiniteQuery({ ...paged(queryKey, fetchPage), placeholderData: keepPreviousData, ...options });

function paged<Item>(queryKey: QueryKey, fetchPage: FetchPage<Item>) {
  return infiniteQueryOptions({
    queryKey,
    queryFn: ({ pageParam }) => fetchPage(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}

export async function allPages<Item>(fetchPage: FetchPage<Item>): Promise<Item[]> {
  let page = await fetchPage(undefined);
  const items = page.items;
  while (page.next) {
    page = await fetchPage(page.next);
    items.push(...page.items);
  }
  return items;
}
