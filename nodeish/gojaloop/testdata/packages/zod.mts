import { z } from 'zod';

const User = z.object({
  name: z.string().min(2).transform((name) => name.toUpperCase()),
  email: z.email(),
  site: z.url().optional(),
  mood: z.emoji().optional(),
  born: z.iso.date(),
  roles: z.array(z.enum(['admin', 'guest'])).default(['guest']),
});
type User = z.infer<typeof User>;

const user: User = User.parse({ name: 'Ada', email: 'ada@example.com', site: 'https://example.com/a', mood: '🙂', born: '1815-12-10' });
console.log(user);
console.log(z.prettifyError(User.safeParse({ name: 'A', email: 'ada', site: '//', mood: 'a', born: '1815-02-30', roles: [1] }).error!));
console.log(JSON.stringify(z.toJSONSchema(z.object({ count: z.int().positive() }))));
console.log(await z.coerce.bigint().refine(async (n: bigint) => n > 1n).parseAsync('12'));
try {
  z.number().parse('1');
} catch (error) {
  console.log(error instanceof z.ZodError, error instanceof Error, (error as z.ZodError).issues);
}
