import { Search } from "lucide-react";
import { useTyping } from "./useTyping";

const QUIET_MS = 200;

interface Props {
  label: string;
  placeholder: string;
  grow?: boolean;
  value: string;
  /** Called once typing has paused. */
  onChange: (text: string) => void;
}

export function SearchBox({ label, placeholder, grow, value, onChange }: Props) {
  const [text, setTyped] = useTyping(value, onChange, QUIET_MS);
  return (
    <label className={grow ? "input search-box row grow" : "input search-box row"}>
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        maxLength={200}
        value={text}
        onChange={({ target }) => setTyped(target.value)}
      />
    </label>
  );
}
