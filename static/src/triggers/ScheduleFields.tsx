import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useId, useMemo } from "react";
import { body, client } from "../api/client";
import { useSettled } from "../ui/useTyping";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { ChoiceField, More, TextField, ValueField, type FieldsProps } from "./controls";
import { inZone } from "./model";

const TYPING_MS = 350;
const PRESETS = {
  "Every 15 minutes": "*/15 * * * *",
  Hourly: "0 * * * *",
  Daily: "0 9 * * *",
  Weekdays: "0 9 * * MON-FRI",
  Weekly: "0 9 * * MON",
  Monthly: "0 9 1 * *",
};

export function ScheduleFields({ settings, change }: FieldsProps<"schedule">) {
  const zones = useId();
  return (
    <>
      <div className="trigger-pair">
        <TextField
          label="Cron"
          hint="Minute, hour, day, month, weekday."
          required
          data-mono
          value={settings.cron}
          onChange={(cron = "") => change({ cron })}
        />
        <TextField
          label="Time zone"
          placeholder="UTC"
          list={zones}
          value={settings.timeZone}
          onChange={(timeZone) => change({ timeZone })}
        />
        <datalist id={zones}>
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
      <div className="trigger-presets row">
        {Object.entries(PRESETS).map(([title, cron]) => (
          <Button key={title} small aria-pressed={settings.cron === cron} onClick={() => change({ cron })}>
            {title}
          </Button>
        ))}
      </div>
      <NextFirings cron={settings.cron} timeZone={settings.timeZone} />
      <More isUsed={settings.input}>
        <div className="trigger-pair">
          <ChoiceField
            label="After downtime"
            choices={{ latest: "Run the latest missed firing", skip: "Skip missed firings" }}
            value={settings.missed}
            onChange={(missed) => change({ missed })}
          />
          <ChoiceField
            label="If the last run has not ended"
            choices={{ allow: "Start another", skip: "Skip this firing" }}
            value={settings.overlap}
            onChange={(overlap) => change({ overlap })}
          />
        </div>
        <ValueField
          label="Input"
          hint="Empty by default. event.scheduledAt is the time of the firing."
          example="{'since': event.scheduledAt}"
          value={settings.input}
          onChange={(input) => change({ input })}
        />
      </More>
    </>
  );
}

function NextFirings({ cron, timeZone }: { cron: string; timeZone?: string }) {
  const query = useSettled(
    useMemo(() => ({ cron, timeZone }), [cron, timeZone]),
    TYPING_MS,
  );
  const { data, error } = useQuery({
    queryKey: ["schedule-times", query],
    queryFn: async () => ({ ...query, ...(await body(client.GET("/api/v1/schedule-times", { params: { query } }))) }),
    placeholderData: keepPreviousData,
  });
  if (error) return <Notice tone="warning">{error.message.replace(/^\w+: Value error, /, "")}</Notice>;
  return (
    <div className="trigger-firings" aria-live="polite">
      <strong>{data?.words}</strong>
      <ol className="faint" aria-label="Next firings">
        {data?.next.map((moment) => (
          <li key={moment}>{inZone(moment, data.timeZone)}</li>
        ))}
      </ol>
    </div>
  );
}
