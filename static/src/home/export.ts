import { toast } from "sonner";
import { body, client } from "../api/client";
import { download } from "../ui/download";

export async function exportWorkflow(name: string): Promise<void> {
  try {
    const call = client.GET("/api/v1/workflows/{name}/source", { params: { path: { name } }, parseAs: "text" });
    download(`${name}.yaml`, await body(call));
  } catch (error) {
    toast.error("Not exported", { description: (error as Error).message });
  }
}
