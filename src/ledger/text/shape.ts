import type * as z from 'zod/mini';
import { parseObject } from './json';

/** Gives the value of a JSON text, or undefined if the text is missing or has another shape. */
export type ShapeReader<Value> = (text: string | undefined) => Value | undefined;
export type ShapeOf<Reader> = Reader extends ShapeReader<infer Value> ? Value : never;

/** The schema is made when there first is a text to read, since making them all would slow every command's start. */
export function shapeReader<Value>(makeSchema: () => z.ZodMiniType<Value>): ShapeReader<Value> {
  let schema: z.ZodMiniType<Value> | undefined;
  return (text) => (text ? (schema ??= makeSchema()).safeParse(parseObject(text)).data : undefined);
}
