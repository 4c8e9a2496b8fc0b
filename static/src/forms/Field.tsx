import { useId } from "react";
import { Control } from "./Control";
import { Frame, type FieldProps } from "./Frame";
import { useListing } from "./roster";
import { ValueField } from "./ValueField";

/** A labelled control for any schema. It follows its value when that is changed from elsewhere. */
export const Field = (props: FieldProps) =>
  props.schema["x-value"] ? <ValueField {...props} /> : <PlainField {...props} />;

function PlainField(props: FieldProps) {
  const id = useId();
  const marks = useListing(props.path, props.label);
  return (
    <Frame field={props} controlId={id} marks={marks}>
      <Control key={props.schema.type} id={id} {...props} />
    </Frame>
  );
}
