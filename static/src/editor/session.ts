// What the parts of the editor page share: the draft, what the user is looking at, and the run on show.

import { createContext, useContext } from "react";
import { createStore, useStore } from "zustand";
import type { NodeTypes } from "../api/catalogue";
import type { Run } from "../api/types";
import type { Catalogue } from "../document/routes";
import type { DraftEditor, DraftState } from "./draft";

export type View = "settings" | "problems" | "run" | "yaml" | "chat" | "assistant";

export const WHY_IT_FAILED = "Why did this run fail?";

/** These stay open while nodes are selected, since they are used together with the canvas. */
export const isLasting = (view: View | undefined) => view === "yaml" || view === "chat" || view === "assistant";

export interface Attention {
  /** Node ids, at any depth. */
  selection: string[];
  /** What the side shows while no single node is selected. */
  view: View | undefined;
  /** The node whose full panel is open over the canvas. */
  opened: string | undefined;
  /** Nodes to light up, in the order of a path through them. */
  lit: string[];
  askingToRun: boolean;
  /** For the assistant to take up when its panel opens. */
  question?: string;
  /** A proposal has the canvas, in place of the draft. */
  isReviewing?: boolean;
}

export class Session {
  readonly attention;
  readonly catalogue;

  constructor(
    readonly editor: DraftEditor,
    types: NodeTypes,
    /** Shows a run on the canvas, or none. */
    readonly watch: (run: Run | undefined) => void,
    view: View | undefined,
  ) {
    this.attention = createStore<Attention>(() => ({
      selection: [],
      view,
      opened: undefined,
      lit: [],
      askingToRun: false,
    }));
    this.catalogue = createStore<Catalogue>(() => ({ types, outcomes: new Map() }));
    this.learn(editor.state.saved.calledOutcomes);
    editor.store.subscribe(({ saved, renamed }, before) => {
      if (saved !== before.saved) this.learn(saved.calledOutcomes);
      if (!renamed?.size || renamed === before.renamed) return;
      const follow = (id: string) => renamed.get(id) ?? id;
      const { selection, opened } = this.attention.getState();
      this.attend({ selection: selection.map(follow), opened: opened && follow(opened) });
    });
  }

  /** Every card is drawn again when the catalogue changes, so it does so only for news. */
  learn(called: Record<string, string[]>): void {
    const { outcomes } = this.catalogue.getState();
    const news = Object.entries(called).filter(([name, own]) => String(own) !== String(outcomes.get(name) ?? []));
    if (news.length > 0) this.catalogue.setState({ outcomes: new Map([...outcomes, ...news]) });
  }

  attend = (change: Partial<Attention>) => this.attention.setState(change);
  select = (...selection: string[]) => this.attend({ selection, lit: [] });
  show = (view: View | undefined) => this.attend({ selection: [], opened: undefined, lit: [], view });
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("This belongs inside the editor page.");
  return session;
}

export const useAttention = <T>(pick: (attention: Attention) => T) => useStore(useSession().attention, pick);
export const useDraftCatalogue = () => useStore(useSession().catalogue);
export const useDraft = <T>(pick: (draft: DraftState) => T) => useStore(useSession().editor.store, pick);
