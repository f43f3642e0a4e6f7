@param String which
<p class="callout warn">${which} may have been handled already, and repeating that work is not known to be safe.</p>
