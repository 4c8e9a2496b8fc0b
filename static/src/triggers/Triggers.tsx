import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { body, client } from "../api/client";
import { allPages } from "../api/pages";
import { useDeployment } from "../deployments/queries";
import { Button } from "../ui/Button";
import { Menu, MenuItem } from "../ui/Menu";
import { Unloaded } from "../ui/States";
import { KINDS, type Kind } from "./model";
import { TriggerCard } from "./TriggerCard";
import { TriggerDialog } from "./TriggerDialog";
import "./triggers.css";

const REFRESH_MS = 5000;
const ALL_KINDS = Object.keys(KINDS) as Kind[];

export function Triggers({ deployment }: { deployment: string }) {
  const [adding, setAdding] = useState<Kind>();
  const canAdd = useDeployment(deployment).data?.canManage;
  const triggers = useQuery({
    queryKey: ["triggers", deployment],
    queryFn: () =>
      allPages((cursor) =>
        body(
          client.GET("/api/v1/deployments/{name}/triggers", {
            params: { path: { name: deployment }, query: { cursor } },
          }),
        ),
      ),
    refetchInterval: REFRESH_MS,
  });
  if (!triggers.data) return <Unloaded queries={[triggers]} rows={2} />;
  const taken = triggers.data.map(({ name }) => name);
  return (
    <section className="triggers stack" aria-label="Triggers">
      {taken.length === 0 ? (
        <FirstChoice onChoose={canAdd ? setAdding : undefined} />
      ) : (
        triggers.data.map((trigger) => <TriggerCard key={trigger.name} trigger={trigger} />)
      )}
      {canAdd && taken.length > 0 && (
        <div>
          <Menu trigger={<Button icon={Plus}>Add a trigger</Button>}>
            {ALL_KINDS.map((kind) => (
              <MenuItem key={kind} icon={KINDS[kind].icon} onSelect={() => setAdding(kind)}>
                {KINDS[kind].title}
              </MenuItem>
            ))}
          </Menu>
        </div>
      )}
      {adding && (
        <TriggerDialog deployment={deployment} kind={adding} taken={taken} onClose={() => setAdding(undefined)} />
      )}
    </section>
  );
}

function FirstChoice({ onChoose }: { onChoose?: (kind: Kind) => void }) {
  return (
    <>
      <p className="faint">
        Only the API starts this deployment so far. {onChoose ? "Choose what else should." : "A deployer can add more."}
      </p>
      {onChoose && (
        <div className="trigger-kinds">
          {ALL_KINDS.map((kind) => {
            const { title, pitch, icon: Icon } = KINDS[kind];
            return (
              <button key={kind} type="button" className="sheet" onClick={() => onChoose(kind)}>
                <span className="trigger-icon" data-kind={kind}>
                  <Icon />
                </span>
                <strong>{title}</strong>
                <span className="faint">{pitch}</span>
              </button>
            );
          })}
        </div>
      )}
    </>
  );
}
