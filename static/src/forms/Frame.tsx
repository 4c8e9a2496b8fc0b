import type { ComponentProps, ReactNode } from "react";
import type { ControlProps } from "./Control";
import "./forms.css";

export interface FieldProps extends Omit<ControlProps, "id"> {
  /** Replaces the label's text, for a field whose name can be edited. */
  heading?: ReactNode;
  actions?: ReactNode;
  /** For an item of a list: no label, and the actions beside the control. */
  bare?: boolean;
}

interface Props extends ComponentProps<"div"> {
  field: FieldProps;
  controlId: string;
  marks: ReactNode;
}

/** The label, hint and problems around a control. */
export function Frame({ field, controlId, marks, children, ...rest }: Props) {
  const { label, heading, actions, bare, required, schema, path } = field;
  return (
    <div className="field" data-bare={bare} data-marked={marks ? true : undefined} {...rest}>
      <div className="field-top row">
        {!bare &&
          (heading ?? (
            <label className="field-label grow" htmlFor={controlId} data-required={path && required}>
              {label}
            </label>
          ))}
        {actions}
      </div>
      {children}
      {marks && <div className="field-marks stack tight">{marks}</div>}
      {!bare && schema.description && <p className="field-hint">{schema.description}</p>}
    </div>
  );
}
