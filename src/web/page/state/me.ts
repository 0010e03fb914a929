import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Me } from "../../contract.ts";

export const MeContext = createContext<Me | undefined>(undefined);

export function useMayDecide(): boolean {
  return useContext(MeContext)?.mayDecide ?? false;
}
