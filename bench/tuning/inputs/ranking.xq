(: Ranks the items by turnover, and then the words of the remarks by use. :)
<ranking>{
  for $sale in /sales/sale
  group by $item := string($sale/item)
  let $turnover := sum($sale ! (xs:decimal(price) * xs:integer(quantity)))
  order by $turnover descending, $item
  return <item name="{$item}" turnover="{$turnover}" customers="{count(distinct-values($sale/@customer))}"/>,

  for $word in /sales/sale/remark ! tokenize(upper-case(.), '\s+')
  group by $spelling := $word
  order by count($word) descending, $spelling
  return <word uses="{count($word)}">{$spelling}</word>
}</ranking>
