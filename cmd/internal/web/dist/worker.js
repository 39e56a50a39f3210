var n=`git docmancer is not running.

Run "git docmancer web" in a terminal, and open the link that it prints.`;addEventListener("fetch",e=>{let{request:t}=e;t.mode==="navigate"&&e.respondWith(fetch(t).catch(()=>new Response(n,{status:503})))});
