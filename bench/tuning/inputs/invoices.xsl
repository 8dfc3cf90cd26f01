<?xml version="1.0"?>
<!-- Groups the sales by customer, and writes an invoice for each. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html"/>
  <xsl:key name="sales" match="sale" use="@customer"/>
  <xsl:template match="/sales">
    <html>
      <xsl:for-each select="sale[generate-id() = generate-id(key('sales', @customer)[1])]">
        <xsl:sort select="@customer"/>
        <h2><xsl:value-of select="concat(@customer, ': ', sum(key('sales', @customer)/price))"/></h2>
        <table>
          <xsl:for-each select="key('sales', @customer)">
            <xsl:sort select="price" data-type="number"/>
            <tr id="sale{@id}">
              <td><xsl:value-of select="translate(item, 'item', 'ITEM')"/></td>
              <td><xsl:value-of select="format-number(price * quantity, '#,##0.00')"/></td>
            </tr>
          </xsl:for-each>
        </table>
      </xsl:for-each>
    </html>
  </xsl:template>
</xsl:stylesheet>
