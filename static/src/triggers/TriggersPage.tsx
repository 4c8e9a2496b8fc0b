export function TriggersPage({ deployment }: { deployment: string }) {
  return <h1>{deployment}</h1>;
}
