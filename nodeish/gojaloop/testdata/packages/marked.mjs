import { marked } from 'marked';

console.log(marked.parse(`# Título *one*

Some **bold**, _slanted_, ~~struck~~ and \`<code>\`; «**quoted**» [a link](/a%20b "title") & www.example.com.

> 1. first
>    - [x] nested
> 2. second

| left | right |
|:-----|------:|
| a \\| b | ![image][ref] |

\`\`\`js
if (a < b) go();
\`\`\`

<div>raw</div>

[ref]: /é.png
`));
