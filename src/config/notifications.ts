import { z } from "zod";

export const notifications = z.array(z.unknown()).prefault([]);
