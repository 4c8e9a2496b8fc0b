import { useInfiniteQuery, type QueryKey } from "@tanstack/react-query";

interface Page<Item> {
  items: Item[];
  next: string | null;
}

type FetchPage<Item> = (cursor: string | undefined) => Promise<Page<Item>>;

/** A long list that grows a page at a time. */
export function usePages<Item>(queryKey: QueryKey, fetchPage: FetchPage<Item>, refetchInterval?: number) {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => fetchPage(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval,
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
